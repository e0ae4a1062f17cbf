#pragma once

#include <boost/pfr/core.hpp>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

/// Values as bytes, for another process of the same program. A value holds no raw pointer. A class
/// that is not an aggregate lists its members in `carry(archive)`.
namespace weft::mpi {

template <class T>
concept IsNullable = requires(T value) {
  value.reset();
};
template <class T>
concept IsMap = requires {
  typename T::mapped_type;
};
template <class T>
concept IsSequence = requires(T value) {
  value.data();
};
template <class T>
concept IsPair = requires {
  typename T::first_type;
};

class Packer {
 public:
  explicit Packer(std::string& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  void raw(const void* data, std::size_t size) {
    bytes_.append(static_cast<const char*>(data), size);
  }

 private:
  template <class T>
  void put(const T& value) {
    static_assert(!std::is_pointer_v<T>);
    if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (IsNullable<T>) {
      put(static_cast<bool>(value));
      if (value) put(*value);
    } else if constexpr (IsSequence<T> || IsMap<T>) {
      put(value.size());
      put_items(value);
    } else if constexpr (IsPair<T>) {
      (*this)(value.first, value.second);
    } else if constexpr (std::is_aggregate_v<T>) {
      boost::pfr::for_each_field(value, [this](const auto& field) { put(field); });
    } else {
      const_cast<T&>(value).carry(*this);
    }
  }

  template <class T>
  void put_items(const T& items) {
    if constexpr (IsSequence<T> && std::is_trivially_copyable_v<typename T::value_type>) {
      if (!items.empty()) raw(items.data(), items.size() * sizeof items[0]);
    } else {
      for (const auto& item : items) put(item);
    }
  }

  std::string& bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }
  void raw(void* data, std::size_t size) {
    if (size > rest_.size()) throw std::length_error("a message between processes is cut short");
    if (size > 0) std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

 private:
  template <class T>
  void get(std::shared_ptr<const T>& value) {
    if (take<bool>()) value = std::make_shared<T>(take<T>());
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (IsNullable<T>) {
      if (take<bool>()) get(value.emplace());
    } else if constexpr (IsMap<T>) {
      for (auto left = take<std::size_t>(); left > 0; --left)
        get(value[take<typename T::key_type>()]);
    } else if constexpr (IsSequence<T>) {
      value.resize(take<std::size_t>());
      get_items(value);
    } else if constexpr (IsPair<T>) {
      (*this)(value.first, value.second);
    } else if constexpr (std::is_aggregate_v<T>) {
      boost::pfr::for_each_field(value, [this](auto& field) { get(field); });
    } else {
      value.carry(*this);
    }
  }

  template <class T>
  void get_items(T& items) {
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      raw(items.data(), items.size() * sizeof items[0]);
    } else {
      for (auto& item : items) get(item);
    }
  }

  std::string_view rest_;
};

template <class T>
std::string pack(const T& value) {
  std::string bytes;
  Packer{bytes}(value);
  return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
  return Unpacker(bytes).take<T>();
}

}  // namespace weft::mpi
