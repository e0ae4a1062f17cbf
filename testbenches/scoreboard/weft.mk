# What both examples share. pkg-config finds the Weft that this folder was installed with. For a
# copy of the folder, name PREFIX/share/pkgconfig in PKG_CONFIG_PATH.
SCOREBOARD := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
weft = $(shell PKG_CONFIG_PATH="$(SCOREBOARD)/../../pkgconfig:$$PKG_CONFIG_PATH" \
  pkg-config $(1) weft-reference)

RTL_LIST := $(abspath $(call weft,--variable=rtl_sources))
ifeq ($(RTL_LIST),)
  $(error Install Weft, and add its share/pkgconfig to PKG_CONFIG_PATH)
endif

# The design under test. Put your own here.
DESIGN := $(addprefix $(dir $(RTL_LIST)),$(shell cat $(RTL_LIST))) $(SCOREBOARD)/buggy_engine.sv

SEED ?= 1
BUG ?= 0
