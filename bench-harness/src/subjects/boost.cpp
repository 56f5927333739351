// Boost.Bloom behind a C interface. Whole loops run on this side, so that its calls inline.

#include <boost/version.hpp>
#if BOOST_VERSION < 109000
#error "Boost 1.90 or later is needed: set BOOST_INCLUDE_DIR to the folder that holds boost/"
#endif

#include <boost/bloom.hpp>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace {

namespace bloom = boost::bloom;

// `Text` and `Call` are as in boost.rs.
struct Text {
  const char* start;
  std::size_t length;
};

enum Call : std::uint32_t { single, bulk, chained };

}  // namespace

// What Boost does for a string_view.
template <>
struct boost::hash<Text> {
  using is_avalanching = boost::hash_is_avalanching<boost::hash<std::string_view>>;
  std::size_t operator()(const Text& key) const {
    return boost::hash<std::string_view>()({key.start, key.length});
  }
};

struct AnyFilter {
  virtual ~AnyFilter() = default;
  virtual std::size_t bytes() const = 0;
  virtual std::size_t k() const = 0;
  virtual void insert(const void* keys, std::size_t count, Call call) = 0;
  virtual void contains(const void* keys, std::size_t count, bool* present, Call call) const = 0;
};

namespace {

template <class Filter>
struct Wrapped final : AnyFilter {
  using Key = typename Filter::value_type;
  Filter filter;

  explicit Wrapped(std::size_t bits) : filter(bits) {}

  std::size_t bytes() const override { return filter.capacity() / 8; }
  std::size_t k() const override { return Filter::k; }

  void insert(const void* start, std::size_t count, Call call) override {
    auto keys = static_cast<const Key*>(start);
    if (call == bulk) return filter.insert(keys, keys + count);
    for (std::size_t i = 0; i < count; ++i) filter.insert(keys[i]);
  }

  void contains(const void* start, std::size_t count, bool* __restrict present,
                Call call) const override {
    auto keys = static_cast<const Key*>(start);
    if (call == bulk) {
      filter.may_contain(keys, keys + count, [&](const Key&, bool found) { *present++ = found; });
    } else if (call == single) {
      for (std::size_t i = 0; i < count; ++i) present[i] = filter.may_contain(keys[i]);
    } else {
      volatile std::size_t opaque = 0;
      std::size_t zero = opaque, last = 0;
      for (std::size_t i = 0; i < count; ++i) {
        last = present[i] = filter.may_contain(keys[i + (last + zero) / 2]);
      }
    }
  }
};

// K is fixed at compile time. As for bloomlab's filters, a larger one has to save 1% of the memory.
template <class Key, class Subfilter, std::size_t... K>
AnyFilter* best_k(std::size_t keys, double rate) {
  std::size_t least = SIZE_MAX;
  AnyFilter* (*make)(std::size_t) = nullptr;
  auto consider = [&](auto k) {
    using Filter = bloom::filter<Key, decltype(k)::value, Subfilter>;
    std::size_t bits = Filter::capacity_for(keys, rate);
    if (make && bits >= 0.99 * least) return;
    least = bits;
    make = [](std::size_t bits) -> AnyFilter* { return new Wrapped<Filter>(bits); };
  };
  (consider(std::integral_constant<std::size_t, K>()), ...);
  return make(least);
}

template <class Key>
AnyFilter* make(std::uint32_t layout, std::size_t keys, double rate) {
  if (layout == 32) return best_k<Key, bloom::fast_multiblock32<8>, 1, 2, 3, 4, 5>(keys, rate);
  if (layout == 64) return best_k<Key, bloom::fast_multiblock64<8>, 1, 2, 3, 4, 5>(keys, rate);
  return best_k<Key, bloom::block<unsigned char, 1>, 2, 3, 5, 6, 8, 9, 13, 16, 19, 29>(keys, rate);
}

}  // namespace

extern "C" {

std::uint32_t shim_version() { return BOOST_VERSION; }

AnyFilter* shim_new(std::uint32_t layout, bool text, std::size_t keys, double rate) {
  try {
    return text ? make<Text>(layout, keys, rate) : make<std::uint64_t>(layout, keys, rate);
  } catch (...) {
    return nullptr;
  }
}

void shim_delete(AnyFilter* filter) { delete filter; }

std::size_t shim_bytes(const AnyFilter* filter) { return filter->bytes(); }

std::size_t shim_k(const AnyFilter* filter) { return filter->k(); }

void shim_insert(AnyFilter* filter, const void* keys, std::size_t count, Call call) {
  filter->insert(keys, count, call);
}

void shim_contains(const AnyFilter* filter, const void* keys, std::size_t count, bool* present,
                   Call call) {
  filter->contains(keys, count, present, call);
}
}
