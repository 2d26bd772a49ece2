# The commands for a checkout. CMake does the building; pass it options with CMAKE_FLAGS.
VTEST := build/data/vtest.avi
CAMERA := build/data/camera.mp4
VENV := build/venv
PREFIX := /usr/local
# PoCL would otherwise compile each kernel twice: for our cache, and again for its launch.
export POCL_WORK_GROUP_SPECIALIZATION := 0

.PHONY: all demo test bench install deb wheel clean packages test-packages

all: packages
	cmake -B build -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build build

demo: all $(VTEST)
	build/tripod watch $(VTEST) -o build/demo --people --line middle=384,576,384,0 --annotate -y
	@echo "Open build/demo/report.html, and play build/demo/annotated.mp4."

test: test-packages all $(VTEST) $(VENV)/ready
	build/tripod-check
	ctest --test-dir build --output-on-failure --no-tests=error
	$(VENV)/bin/pytest

bench: test-packages all $(CAMERA) $(VENV)/ready
	PYTHONPATH=build/python $(VENV)/bin/python bench/update_page.py $(VTEST) $(CAMERA)

install: all
	cmake --install build --prefix $(PREFIX)

deb wheel: test-packages all $(VENV)/ready
	packaging/build $@

clean:
	rm -rf build

packages:
	@scripts/install-packages build

test-packages:
	@scripts/install-packages test

$(VTEST):
	scripts/fetch-vtest $@

$(CAMERA): $(VTEST)
	ffmpeg -v error -i $< -s 1920x1080 -c:v libx264 -preset veryfast -crf 20 $@

$(VENV)/ready: tests/requirements.txt | test-packages
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

.NOTPARALLEL:
