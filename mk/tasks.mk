# Whole jobs on real applications. See docs/tasks.md.

.PHONY: tasks

REPEAT ?= 1

tasks: needs-test
	cd internal/tasks && go test -timeout 0 -repeat $(REPEAT) -tasks '$(TASKS)' $(TASKFLAGS)
