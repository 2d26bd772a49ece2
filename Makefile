# The commands for a checkout. CMake does the building; pass it options with CMAKE_FLAGS.
VTEST := build/data/vtest.avi
CAMERA := build/data/camera.mp4
VENV := build/venv
PREFIX := /usr/local
# PoCL would otherwise compile each kernel twice: for our cache, and again for its launch.
export POCL_WORK_GROUP_SPECIALIZATION := 0
# Without the hints to unroll, PoCL compiles in half the time. These kernels get caches of their own.
QUICK_POCL := POCL_EXTRA_BUILD_FLAGS='-D_Pragma(x)=' \
              XDG_CACHE_HOME=$(CURDIR)/build/cache POCL_CACHE_DIR=$(CURDIR)/build/cache/pocl

# Downloads run beside the build.
MAKEFLAGS += $(if $(filter clean,$(MAKECMDGOALS)),,--jobs)

# The text $(2) if no goals but those in $(1) were given, and otherwise $(3).
only = $(if $(filter-out $(1),$(or $(MAKECMDGOALS),all)),$(3),$(2))
# The demo and the tests need CUDA kernels only for this machine's GPUs, but take none away from an earlier build.
GPUS := $(call only,demo test,$(if $(wildcard build/CMakeCache.txt),,-DTRIPOD_LOCAL_GPUS=ON),-DTRIPOD_LOCAL_GPUS=OFF)

.PHONY: all demo objects test bench install deb wheel clean packages

all: packages
	cmake -B build -G Ninja --log-level=NOTICE $(GPUS) $(CMAKE_FLAGS)
	cmake --build build --target $(call only,demo,tripod,all)

demo: all $(VTEST)
	build/tripod watch $(VTEST) -o build/demo --people --line middle=384,576,384,0 --annotate -y
	@echo "Open build/demo/report.html, and play build/demo/annotated.mp4."

# The program finds ONNX Runtime in the build folder's environment.
objects: all $(VENV)/ready
	build/tripod fetch

test: all $(VTEST) $(VENV)/ready
	$(QUICK_POCL) build/tripod-check
	$(QUICK_POCL) ctest --test-dir build --output-on-failure --no-tests=error --parallel 2
	$(QUICK_POCL) $(VENV)/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

bench: all $(CAMERA) $(VENV)/ready build/dvr-scan/bin/dvr-scan
	PYTHONPATH=build/python $(VENV)/bin/python bench/update_page.py $(VTEST) $(CAMERA)

install: all
	cmake --install build --prefix $(PREFIX)

deb wheel: all $(VENV)/ready
	packaging/build $@

clean:
	rm -rf build

packages:
	@scripts/install-packages $(call only,all demo install,build,test)

$(VTEST):
	scripts/fetch-vtest $@

$(CAMERA): $(VTEST)
	ffmpeg -v error -i $< -s 1920x1080 -c:v libx264 -preset veryfast -crf 20 $@

$(VENV)/ready: tests/requirements.txt | packages
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --no-compile --requirement $<
	touch $@

# It needs an older OpenCV than the tests do.
build/dvr-scan/bin/dvr-scan: | packages
	python3 -m venv build/dvr-scan
	build/dvr-scan/bin/pip install --quiet 'dvr-scan==1.8.*'
