GO ?= go
TESTFLAGS ?=
PYTHON ?= python3
RECORDED ?= ../shared/spark

PACKAGER = fyne.io/tools/cmd/fyne@v1.7.3
FOR_WINDOWS = GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc

# What the window is compiled against and runs with, under Debian's names.
LIBRARIES = gcc libc6-dev pkg-config libgl1-mesa-dev libgl1-mesa-dri libgtk-3-dev \
	libx11-dev libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev

.PHONY: generate generate-pandas signatures record-edges run build nogui test lint docs test-fixes test-drupal test-golden bench fuzz fuzz-code fuzz-sql fuzz-schemas pictures package package-linux package-windows package-macos checksums libraries clean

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

# Rewrites docs/rules.md from the table of rules.
docs:
	$(GO) test -tags nogui ./app/cli -run RulesPage -update

# Runs the programs that `faultline fix` has repaired on real Spark. PYTHON needs pyspark, and a JDK.
test-fixes: nogui
	$(PYTHON) analysis/internal/fix/testdata/repair_cases.py bin/faultline-nogui $(RECORDED)/cases $(RECORDED)/record_truth.py

# Holds the queries that Drupal's upgrade breaks to those that SQLite cannot prepare.
test-drupal:
	@.ci/install sqlite3
	$(GO) test -tags sqlite -run Drupal -v ./analysis

# Reads the recorded results of Spark's own SQL tests. RESULTS is their folder sql-tests/results.
test-golden:
	$(GO) test -tags golden -run Golden -v ./analysis/internal/sql -results "$(RESULTS)"

FUZZTIME ?= 2m
fuzz: fuzz-code fuzz-sql fuzz-schemas

# Feeds each front end any text, and evaluates what it makes of it.
fuzz-code:
	for target in engine:FuzzJava engine:FuzzScala engine:FuzzPython lang/jvm:FuzzJava lang/jvm:FuzzScala lang/pylib:FuzzEvaluate \
		lib/spark:FuzzCalls lib/pandas:FuzzCalls lib/pandas:FuzzFormula \
		lang/notebook:FuzzCellsKeepTheirLength input/config:FuzzParse engine:FuzzOrchestrators; do \
		$(GO) test -tags nogui -run '^$$' -fuzz $${target#*:} -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -parallel 1 \
			./analysis/internal/$${target%:*} || exit; done

fuzz-sql:
	for target in FuzzProject FuzzExpr FuzzRewrite; do \
		$(GO) test -run '^$$' -fuzz $$target -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -parallel 1 ./analysis/internal/sql || exit; done
	$(GO) test -run '^$$' -fuzz FuzzPolicy -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -parallel 1 ./analysis/internal/verdict/policy

# Left alone, the fuzzer spends most of its time on shrinking what it finds.
fuzz-schemas:
	for target in input/schemafile:FuzzParse input/schemafile:FuzzBinary input/settings:FuzzUpdate change/whatif:FuzzFormatReadsBack \
		lib/stagesfile:FuzzParse lib/streams:FuzzContainer; do \
		$(GO) test -tags nogui -run '^$$' -fuzz $${target#*:} -fuzztime $(FUZZTIME) -fuzzminimizetime 10x -parallel 1 \
			./analysis/internal/$${target%:*} || exit; done

# Measures Faultline beside its peers, and prints the tables of docs/speed.md. REPOS is the
# folder of real repositories that the page lists. PEERS is made if it is not there.
PEERS ?= bin/peers
TEAMS ?= $(REPOS)
LABELS ?= $(RECORDED)/../production/labels.json
TPCDS ?= $(RECORDED)/tpcds
bench: nogui $(PEERS)/bin/ast-grep
	$(GO) build -tags nogui -o bin/bench ./app/internal/bench
	JAVA_HOME="$${JAVA_HOME:-$(wildcard $(abspath $(PEERS))/lib/jvm)}" \
		bin/bench -peers "$(PEERS)/bin" -repos "$(REPOS)" -teams "$(TEAMS)" -labels "$(LABELS)" -tpcds "$(TPCDS)" $(BENCHFLAGS)

$(PEERS)/bin/ast-grep:
	@command -v micromamba >/dev/null || { echo "The peers come from conda-forge: install micromamba, or set PEERS." >&2; exit 1; }
	micromamba create -q -y -p "$(abspath $(PEERS))" -c conda-forge python=3.11 pyspark=4.1.2 openjdk=17 sqlglot ast-grep graphviz

# Retakes the screenshots in docs/images.
pictures: libraries
	$(GO) test -count=1 -tags pictures -run TestPictures ./app

# Fills dist with a Linux package, the nogui binary, and both builds for Windows.
package: package-linux package-windows

# The packager counts up the build number in FyneApp.toml, so it gets a copy, beside the main.go that it insists on.
package-linux: build nogui
	@.ci/install xz-utils
	GOBIN="$(CURDIR)/bin" $(GO) install $(PACKAGER)
	rm -rf bin/package
	mkdir -p bin/package/assets dist
	cp FyneApp.toml main.go bin/faultline bin/package
	cp assets/icon.png bin/package/assets
	cd bin/package && ../fyne package --os linux --executable faultline
	mv bin/package/Faultline.tar.xz dist/faultline-linux.tar.xz
	rm -r bin/package
	cp bin/faultline-nogui dist/faultline-nogui-linux

package-windows:
	@.ci/install gcc-mingw-w64-x86-64-win32
	$(FOR_WINDOWS) $(GO) build -ldflags -H=windowsgui -o dist/faultline.exe .
	$(FOR_WINDOWS) $(GO) build -tags nogui -o dist/faultline-nogui.exe .

# On a Mac: the application's bundle for that Mac's processor, in a zip file that keeps its modes.
package-macos:
	GOBIN="$(CURDIR)/bin" $(GO) install $(PACKAGER)
	rm -rf bin/package
	mkdir -p bin/package/assets dist
	$(GO) build -o bin/package/faultline .
	cp FyneApp.toml main.go bin/package
	cp assets/icon.png bin/package/assets
	cd bin/package && ../fyne package --os darwin --executable faultline
	cd bin/package && zip -qry ../../dist/faultline-macos-$$($(GO) env GOARCH).zip Faultline.app
	rm -r bin/package

checksums:
	cd dist && sha256sum faultline* > SHA256SUMS

libraries:
	@.ci/install $(LIBRARIES)

clean:
	rm -rf bin dist

# These three need PYTHON to have pyspark, and a JDK.
# Holds Faultline to Spark on random jobs. What disagrees is left in bin/generated, shrunk to a fixture.
VERDICTS ?= 20000
generate: nogui
	$(PYTHON) analysis/testdata/generate/generate.py bin/faultline-nogui bin/generated --verdicts $(VERDICTS) $(GENERATEFLAGS)

# The same for pandas and scikit-learn, which PYTHON must have.
generate-pandas: nogui
	$(PYTHON) analysis/testdata/generate/pandas_jobs.py bin/faultline-nogui bin/generated $(GENERATEFLAGS)

# Records which types each built-in function takes.
signatures:
	java -XX:MaxJavaStackTraceDepth=4 -cp "$$($(PYTHON) -c 'import pyspark; print(pyspark.__path__[0])')/jars/*" \
		analysis/testdata/record/Signatures.java > analysis/internal/frame/signatures.txt

# Records which types are read as which, and stored into which.
record-edges:
	$(PYTHON) analysis/testdata/record/edges.py > analysis/testdata/record/edges.txt
