// A callable that is borrowed for the length of a call, and so never allocates.
#pragma once

#include <type_traits>
#include <utility>

namespace wiretape {

template <typename Signature>
class FunctionRef;

// It points to the callable and does not copy it. Use it as a parameter; one that is stored must
// not outlive the lambda that it was made from.
template <typename R, typename... Args>
class FunctionRef<R(Args...)> {
 public:
  template <typename F>
    requires(!std::is_same_v<F, FunctionRef> && std::is_invocable_v<const F&, Args...>)
  FunctionRef(const F& callable)
      : callable_(&callable), call_([](const void* erased, Args... args) {
          return static_cast<R>((*static_cast<const F*>(erased))(std::forward<Args>(args)...));
        }) {}

  R operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  R (*call_)(const void*, Args...);
};

}  // namespace wiretape
