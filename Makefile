GO ?= go
TESTFLAGS ?=

# What the window is compiled against and runs with, under Debian's names.
LIBRARIES = gcc libc6-dev pkg-config libgl1-mesa-dev libgl1-mesa-dri libgtk-3-dev \
	libx11-dev libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev

.PHONY: run build nogui test lint libraries clean

# Installs what is missing, builds, and opens the sample.
run: build
	bin/faultline --sample

build: libraries
	$(GO) build -o bin/faultline .

# The commands alone, which need a C compiler but neither GL nor GTK.
nogui:
	@.ci/install gcc libc6-dev
	$(GO) build -tags nogui -o bin/faultline-nogui .

test: libraries
	$(GO) test -timeout 30m $(TESTFLAGS) ./...

lint: libraries
	$(GO) vet ./...
	$(GO) vet -tags nogui ./...
	golangci-lint run ./...
	golangci-lint run --build-tags nogui ./...

libraries:
	@.ci/install $(LIBRARIES)

clean:
	rm -rf bin dist
