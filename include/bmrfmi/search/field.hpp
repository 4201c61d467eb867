// The annealer's SIMD kernel. With the potential u = f / sqrt(degree), the MAP estimate is an electrical
// network: an edge carries the flow weight * (u_i - u_j), and a gene's outflow is the Laplacian times u.
#pragma once

#include <cstddef>

#include "bmrfmi/core/aligned_vector.hpp"

namespace bmrfmi {

/// Vectors over a Subnetwork's slots. inverse_root is 1 / sqrt(degree), and 0 in a free slot.
struct Field {
  explicit Field(std::size_t width) : z(width), inverse_root(width), potential(width), outflow(width) {}

  AlignedVector<float> z;
  AlignedVector<float> inverse_root;
  AlignedVector<float> potential;
  AlignedVector<float> outflow;
};

/// With s = outflow * inverse_root: the sums of z s, s and s^2 over genes, and of flow^2 / weight over edges.
struct FlowSums {
  float z_flow = 0;
  float flow = 0;
  float flow_squared = 0;
  float dissipation = 0;

  /// By duality, any flows give a lower bound on the roughness b'b - b'f, and the MAP estimate's flows reach
  /// it.
  float roughness(float shift, float inverse_smoothing) const {
    const float linear = z_flow + shift * flow;
    const float quadratic = flow_squared + dissipation * inverse_smoothing;
    return quadratic > 0 ? linear * linear / quadratic : 0;
  }
};

struct Relaxation {
  const float* laplacian = nullptr;
  std::size_t row_width = 0;
  /// Every slot from here on is free.
  std::size_t used_width = 0;
  float shift = 0;
  float smoothing = 0;
  /// The share of a gene's residual that one step moves its f by.
  float step = 0;
  float largest_squared_residual = 0;
};

/// Successive over-relaxation of only those genes whose residual is too large. After one move they are few.
FlowSums relax(Field& field, const Relaxation& relaxation);

}  // namespace bmrfmi
