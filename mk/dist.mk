# Release files, and the slow tests that install them.

GORELEASER_VERSION := 2.11.2
GORELEASER := .tools/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
MD2MAN_VERSION := v2.0.7
MD2MAN := .tools/go-md2man-$(MD2MAN_VERSION)/go-md2man

.PHONY: dist test-full test-install

# Without a tag, the version is spelled as Go spells it: the commit's time and hash.
dist: VERSION = $(shell git describe --tags --exact-match --match 'v[0-9]*' 2>/dev/null || \
	TZ=UTC git log -1 --abbrev=12 --date=format-local:%Y%m%d%H%M%S --format=0.0.0-%cd-%h)
dist: build $(GORELEASER) $(MD2MAN)
	rm -rf .tools/share
	scripts/write-share bin/deskhand $(MD2MAN) .tools/share
	VERSION='$(VERSION:v%=%)' LDFLAGS='$(LDFLAGS)' $(GORELEASER) release --snapshot --clean

test-full: test test-install

# It installs from a clone, so it sees only what has been committed.
test-install: needs-test $(GORELEASER) $(MD2MAN)
	go test -count 1 -timeout 30m -tags install ./internal/install

# Building it takes minutes, so conda-forge's build is taken where that can be had.
$(GORELEASER):
	{ command -v micromamba >/dev/null && \
		micromamba create -q -y -p '$(abspath $(@D)/..)' -c conda-forge goreleaser=$(GORELEASER_VERSION); } || \
		GOBIN='$(abspath $(@D))' go install github.com/goreleaser/goreleaser/v2@v$(GORELEASER_VERSION)

$(MD2MAN):
	GOBIN='$(abspath $(@D))' go install github.com/cpuguy83/go-md2man/v2@$(MD2MAN_VERSION)
