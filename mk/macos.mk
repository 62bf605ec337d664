# The macOS backend, run on Linux against the stand-in for Apple's frameworks.

MACOS_PACKAGES := ./internal/macos/...
MACOS_LEAST_COVERAGE := 85
MACOS_PROFILE := .tools/macos-coverage.out
MACOS_MEASURED = $(shell go list $(MACOS_PACKAGES) | grep -v /standin | paste -s -d , -)

.PHONY: test-macos test-macos-amd64 test-macos-arm64

test-macos: test-macos-amd64 test-macos-arm64

test-macos-amd64:
	mkdir -p $(dir $(MACOS_PROFILE))
	go test -p 1 -count 1 -coverpkg $(MACOS_MEASURED) -coverprofile $(MACOS_PROFILE) $(MACOS_PACKAGES)
	@go tool cover -func $(MACOS_PROFILE) | awk '/^total:/ { covered = $$3 + 0 } END { \
		print "macOS backend: " covered "% of statements covered, at least $(MACOS_LEAST_COVERAGE)% required"; \
		exit covered < $(MACOS_LEAST_COVERAGE) }'

# Structs and floats travel differently on arm64, so a wrong declaration can pass on one and fail on the other.
test-macos-arm64:
	GOARCH=arm64 go test -p 1 -count 1 -exec 'qemu-aarch64 -L /usr/aarch64-linux-gnu' $(MACOS_PACKAGES)
