# The endurance tests at length. SOAKFLAGS='-seed 7 -calls 2000' changes a part of it.

.PHONY: soak

soak: $(if $(filter Linux,$(SYSTEM)),needs-test)
	go test -v -count 1 -timeout 2h ./internal/soak $(TESTFLAGS) -args -calls 10000 -kills 100 -steps 10000 -fill $(SOAKFLAGS)
