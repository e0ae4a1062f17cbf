#pragma once

#include "weft/input/text_file.h"
#include "weft/workload/models/model_shape.h"

namespace weft::readers {

/// Reads a Hugging Face `config.json`. Throws InputError.
workload::ModelShape read_model_config(const TextFile& file);

}  // namespace weft::readers
