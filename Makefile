export CGO_ENABLED := 0

SYSTEM := $(shell uname -s)
STAMP := github.com/deskhand/deskhand/internal/version
COMMIT = $(shell git rev-parse HEAD 2>/dev/null)
# A branch name may hold shell syntax, so only its plain characters are kept.
BRANCH = $(shell git branch --show-current 2>/dev/null | tr -cd 'A-Za-z0-9._/-')
BUILT = $(shell git log -1 --format=%cI 2>/dev/null)
LDFLAGS = -s -w -X $(STAMP).release=$(VERSION) -X $(STAMP).commit=$(COMMIT) -X $(STAMP).branch=$(BRANCH) -X $(STAMP).built=$(BUILT)

LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint-$(LINT_VERSION)/golangci-lint
PEER_VERSION := 0.37.0
PEER_DIR := .tools/cua-driver-$(PEER_VERSION)
PEER := $(PEER_DIR)/package-lock.json
PACKAGES ?= ./...

.PHONY: build test test-go lint vet demo bench clean needs-test needs-demo needs-bench
.NOTPARALLEL:

build:
	go build -trimpath -ldflags '$(LDFLAGS)' -o bin/deskhand ./cmd/deskhand

test: needs-test test-go

# One package at a time, since many of them drive whole desktops.
test-go:
	go test -p 1 -count 1 -timeout 15m $(TESTFLAGS) $(PACKAGES)

lint: $(LINT)
	GOOS=linux $(LINT) run $(PACKAGES)
	GOOS=darwin $(LINT) run $(PACKAGES)

vet:
	for target in linux/amd64 linux/arm64 darwin/arm64 darwin/amd64; do \
		export GOOS=$${target%/*} GOARCH=$${target#*/}; \
		go vet ./... && go build -o /dev/null ./cmd/deskhand || exit; \
	done

demo: needs-demo build
	bin/deskhand demo

# BENCHFLAGS='-h' lists the ways to run a part of it.
bench: needs-bench build $(PEER)
	go build -ldflags '-s -w' -o .tools/empty ./internal/bench/empty
	go run ./internal/bench -peer $(PEER_DIR) $(BENCHFLAGS)

clean:
	rm -rf bin dist

$(LINT):
	GOBIN='$(abspath $(@D))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(PEER):
	npm install --prefix $(PEER_DIR) --ignore-scripts --no-audit --no-fund @trycua/cua-driver@$(PEER_VERSION)

ifeq ($(SYSTEM),Linux)
needs-test needs-demo needs-bench: needs-%:
	@scripts/install-packages $*

test: test-macos
# test-macos runs these.
test-go: PACKAGES = $(shell go list ./... | grep -v /internal/macos)
else
# The Linux backend's tests need X11.
test-go: PACKAGES = $(shell go list ./... | grep -v -e /internal/linux -e /internal/testdesk -e /internal/bench)
endif

-include mk/*.mk
