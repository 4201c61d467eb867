#include <iostream>

#include "bmrfmi/pipeline/config.hpp"

int main() {
  std::cout << bmrfmi::to_yaml({});
}
