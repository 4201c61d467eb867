#pragma once

#include <map>

#include "bmrfmi/core/bytes.hpp"

namespace bmrfmi {

/// Makes each value once. References stay valid for as long as the memo lives.
template <class Value>
class Memo {
 public:
  template <class Make>
  const Value& get(const Bytes& key, Make make) {
    auto found = values_.find(key);
    if (found == values_.end()) found = values_.emplace(key, make()).first;
    return found->second;
  }

 private:
  std::map<Bytes, Value> values_;
};

}  // namespace bmrfmi
