# The build that OpenBench expects: make [EXE=name] [EVALFILE=network] [FEATURES=tune]

EXE = cinto
EVALFILE =
FEATURES =

suffix = $(if $(filter Windows_NT,$(OS)),.exe)
program = $(patsubst %.exe,%,$(EXE))$(suffix)
is_absolute = $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE))
export CINTO_NETWORK = $(if $(EVALFILE),$(if $(is_absolute),,$(CURDIR)/)$(EVALFILE))

# The evaluation shows at once whether the network is one that the engine can read.
.PHONY: all
all:
	cargo build --release --locked --target-dir target --features "$(FEATURES)"
	"target/release/cinto$(suffix)" eval
	cp "target/release/cinto$(suffix)" "$(program)"
