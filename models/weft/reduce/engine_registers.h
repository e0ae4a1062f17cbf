// Made by scripts/registers from rtl/reduce/registers.toml.
// See docs/reference/engine-registers.md.
// clang-format off
#pragma once

#define WEFT_ENGINE_CAPABILITIES 0x000U
#define WEFT_ENGINE_CAPABILITIES_TYPES 0x3fffU  // A bit for each type code that it reduces
#define WEFT_ENGINE_CAPABILITIES_TREES 0x7c000U  // How many trees can share it
#define WEFT_ENGINE_CONTROL 0x004U
#define WEFT_ENGINE_CONTROL_SHARED 0x1U  // The trees take turns. While it is clear, only tree 0 may be used
#define WEFT_ENGINE_INTERRUPTS 0x008U
#define WEFT_ENGINE_INTERRUPTS_ENABLE 0x3fU  // A bit for each field of `STATUS`
#define WEFT_ENGINE_FLUSH 0x00cU
#define WEFT_ENGINE_FLUSH_TREES 0xffffU  // Discards the operands of these trees, at the edge after the write
#define WEFT_ENGINE_STATUS(tree) (0x040U + 4U * (tree))
#define WEFT_ENGINE_STATUS_INVALID 0x1U  // Opposite infinities were added
#define WEFT_ENGINE_STATUS_OVERFLOW 0x2U  // A finite sum became infinite, or saturated
#define WEFT_ENGINE_STATUS_INEXACT 0x4U  // An addition or the narrowing rounded
#define WEFT_ENGINE_STATUS_CORRECTED 0x8U  // A word of an operand had one bit wrong
#define WEFT_ENGINE_STATUS_UNCORRECTABLE 0x10U  // A word of an operand had two bits wrong
#define WEFT_ENGINE_STATUS_ERROR 0x20U  // A result had `error` set in its header, for that or any other cause
#define WEFT_ENGINE_BEATS(tree) (0x080U + 4U * (tree))
#define WEFT_ENGINE_BEATS_COUNT 0xffffffffU  // Beats of results
#define WEFT_ENGINE_CORRECTED(tree) (0x0c0U + 4U * (tree))
#define WEFT_ENGINE_CORRECTED_COUNT 0xffffffffU  // Beats of results for which any word was corrected
#define WEFT_ENGINE_UNCORRECTABLE(tree) (0x100U + 4U * (tree))
#define WEFT_ENGINE_UNCORRECTABLE_COUNT 0xffffffffU  // Beats of results that were lost to one
