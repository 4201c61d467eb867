// Tail probabilities on the log scale, where a very strong gene keeps its rank instead of underflowing.
// They feed the search, so they are built on portable_math.hpp.
#pragma once

namespace bmrfmi {

/// log P(|T| >= |t|) for Student's t with `df` degrees of freedom; `df` may be fractional or infinite.
double log_two_sided_p(double t, double df);

/// The z with P(Z >= z) = exp(log_p) for a standard normal Z.
double z_from_log_p(double log_p);

}  // namespace bmrfmi
