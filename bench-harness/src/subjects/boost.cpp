// Boost.Bloom behind a C interface. Whole loops run on this side, so that its calls inline.

#include <boost/version.hpp>
#if BOOST_VERSION < 109000
#error "Boost 1.90 or later is needed: set BOOST_INCLUDE_DIR to the folder that holds boost/"
#endif

#include <boost/bloom.hpp>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <tuple>
#include <utility>

// Defined in boost.rs.
extern "C" void* harness_allocate(std::size_t bytes);
extern "C" void harness_free(void* block, std::size_t bytes);

namespace {

namespace bloom = boost::bloom;

// `Text`, `Call` and `Layout` are as in boost.rs.
struct Text {
  const char* start;
  std::size_t length;
};

enum Call : std::uint32_t { single, bulk, chained };
enum Layout : std::uint32_t { classic, multiblock32, multiblock64, wide32, wide64 };

// The harness's allocator, so that Boost gets huge pages as every other subject does.
template <class T>
struct Allocator {
  using value_type = T;
  Allocator() = default;
  template <class U>
  Allocator(const Allocator<U>&) {}
  bool operator==(const Allocator&) const { return true; }
  bool operator!=(const Allocator&) const { return false; }

  T* allocate(std::size_t count) {
    if (void* block = harness_allocate(count * sizeof(T))) return static_cast<T*>(block);
    throw std::bad_alloc();
  }
  void deallocate(T* block, std::size_t count) { harness_free(block, count * sizeof(T)); }
};

}  // namespace

// What Boost does for a string_view.
template <>
struct boost::hash<Text> {
  using is_avalanching = boost::hash_is_avalanching<boost::hash<std::string_view>>;
  std::size_t operator()(const Text& key) const {
    return boost::hash<std::string_view>()({key.start, key.length});
  }
};

struct Shim {
  virtual ~Shim() = default;
  virtual std::size_t bytes() const = 0;
  virtual std::size_t k() const = 0;
  virtual void insert(const void* keys, std::size_t count, Call call) = 0;
  virtual void contains(const void* keys, std::size_t count, bool* present, Call call) const = 0;
};

namespace {

template <class Filter>
struct Wrapped final : Shim {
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

// A type of filter, and its size.
struct Choice {
  Shim* (*make)(std::size_t bits) = nullptr;
  std::size_t bits = 0;
};

// K is fixed at compile time. As for bloomlab's filters, a larger one has to save 1% of the memory.
template <class Key, class Subfilter, std::size_t... K>
Choice best_k(std::size_t keys, double rate) {
  Choice best;
  auto consider = [&](auto k) {
    using Filter = bloom::filter<Key, decltype(k)::value, Subfilter, 0, boost::hash<Key>,
                                 Allocator<unsigned char>>;
    std::size_t bits = Filter::capacity_for(keys, rate);
    if (best.make && bits >= 0.99 * best.bits) return;
    best = {[](std::size_t bits) -> Shim* { return new Wrapped<Filter>(bits); }, bits};
  };
  (consider(std::integral_constant<std::size_t, K>()), ...);
  return best;
}

template <class Key>
Choice choose(Layout layout, std::size_t keys, double rate) {
  switch (layout) {
    case multiblock32: return best_k<Key, bloom::fast_multiblock32<8>, 1, 2, 3, 4, 5>(keys, rate);
    case multiblock64: return best_k<Key, bloom::fast_multiblock64<8>, 1, 2, 3, 4>(keys, rate);
    case wide32: return best_k<Key, bloom::fast_multiblock32<16>, 1>(keys, rate);
    case wide64: return best_k<Key, bloom::fast_multiblock64<16>, 1>(keys, rate);
    default:
      return best_k<Key, bloom::block<unsigned char, 1>, 2, 3, 5, 6, 8, 9, 13, 16, 19, 29>(keys, rate);
  }
}

// Sizing takes Boost far longer than filling a small filter does, so a user who makes many would
// do it once. The last choice is kept for that.
template <class Key>
Shim* make(Layout layout, std::size_t keys, double rate) {
  thread_local std::tuple<Layout, std::size_t, double> asked;
  thread_local Choice chosen;
  if (!chosen.make || asked != std::tuple(layout, keys, rate)) {
    chosen = choose<Key>(layout, keys, rate);
    asked = {layout, keys, rate};
  }
  return chosen.make(chosen.bits);
}

}  // namespace

extern "C" {

std::uint32_t shim_version() { return BOOST_VERSION; }

Shim* shim_new(Layout layout, bool text, std::size_t keys, double rate) {
  try {
    return text ? make<Text>(layout, keys, rate) : make<std::uint64_t>(layout, keys, rate);
  } catch (...) {
    return nullptr;
  }
}

void shim_delete(Shim* filter) { delete filter; }

std::size_t shim_bytes(const Shim* filter) { return filter->bytes(); }

std::size_t shim_k(const Shim* filter) { return filter->k(); }

void shim_insert(Shim* filter, const void* keys, std::size_t count, Call call) {
  filter->insert(keys, count, call);
}

void shim_contains(const Shim* filter, const void* keys, std::size_t count, bool* present,
                   Call call) {
  filter->contains(keys, count, present, call);
}
}
