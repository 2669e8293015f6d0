// A request's fields as Python's keyword arguments.
#pragma once

#include <pybind11/pybind11.h>

#include <optional>
#include <string>
#include <string_view>

#include "service/fields.h"

namespace nearkin {

// None and False are the same as absent, and a list or any other iterable gives each of its values.
// Raises ValueError.
void SetKeywords(const pybind11::dict& keywords, Fields& fields);

// `text_field`, `replace=True` or `metric="cosine"`.
std::string SpellAsKeyword(const Field& field, std::optional<std::string_view> value);

// For each field that is not positional: (name, type, repeated, choices).
pybind11::list DescribeKeywords(const Fields& fields);

}  // namespace nearkin
