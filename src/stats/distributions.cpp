#include "bmrfmi/stats/distributions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "bmrfmi/core/portable_math.hpp"

namespace bmrfmi {
namespace {

/// log B(a, 1/2): raise a until the asymptotic series of log(Gamma(a + 1/2) / Gamma(a)) is exact.
double log_beta_half(double a) {
  constexpr double log_sqrt_pi = 0.57236494292470008707;
  double factor = 1;
  while (a < 20) {
    factor *= (a + 0.5) / a;
    a += 1;
  }
  const double inverse_square = 1 / (a * a);
  const double series =
      -1.0 / 8 + inverse_square * (1.0 / 192 + inverse_square * (-1.0 / 640 + inverse_square * 17 / 14336));
  return log_sqrt_pi + portable_log(factor / std::sqrt(a)) - series / a;
}

/// The continued fraction of the incomplete beta function I_x(a, b), by its forward recurrence.
/// It converges quickly for x < (a + 1) / (a + b + 2).
double beta_fraction(double a, double b, double x) {
  double earlier_numerator = 1;
  double earlier_denominator = 1;
  double value = 1;
  double denominator = 1 - (a + b) * x / (a + 1);
  for (int step = 1; step < 10000; ++step) {
    const double m = step;
    const double even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
    const double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
    const double even_numerator = value + even * earlier_numerator;
    const double even_denominator = denominator + even * earlier_denominator;
    const double scale = 1 / (even_denominator + odd * denominator);
    const double next = (even_numerator + odd * value) * scale;
    if (step > 1 && std::abs(next - value) <= 1e-13 * std::abs(next)) return next;
    earlier_numerator = even_numerator * scale;
    earlier_denominator = even_denominator * scale;
    value = next;
    denominator = 1;
  }
  return value;
}

using Coefficients = std::array<double, 8>;

double ratio_of_polynomials(const Coefficients& top, const Coefficients& bottom, double x) {
  double numerator = 0;
  double denominator = 0;
  for (std::size_t power = top.size(); power-- > 0;) {
    numerator = numerator * x + top[power];
    denominator = denominator * x + bottom[power];
  }
  return numerator / denominator;
}

// Wichura's approximation of the normal quantile (Applied Statistics algorithm 241).
constexpr Coefficients centre_top{3.387132872796366608,  133.14166789178437745, 1971.5909503065514427,
                                  13731.693765509461125, 45921.953931549871457, 67265.770927008700853,
                                  33430.575583588128105, 2509.0809287301226727};
constexpr Coefficients centre_bottom{1,
                                     42.313330701600911252,
                                     687.1870074920579083,
                                     5394.1960214247511077,
                                     21213.794301586595867,
                                     39307.89580009271061,
                                     28729.085735721942674,
                                     5226.495278852545925};
constexpr Coefficients tail_top{1.42343711074968357734,   4.6303378461565452959,   5.7694972214606914055,
                                3.64784832476320460504,   1.27045825245236838258,  0.24178072517745061177,
                                0.0227238449892691845833, 7.7454501427834140764e-4};
constexpr Coefficients tail_bottom{1,
                                   2.05319162663775882187,
                                   1.6763848301838038494,
                                   0.68976733498510000455,
                                   0.14810397642748007459,
                                   0.0151986665636164571966,
                                   5.475938084995344946e-4,
                                   1.05075007164441684324e-9};
constexpr Coefficients far_tail_top{
    6.6579046435011037772,   5.4637849111641143699,    1.7848265399172913358,     0.29656057182850489123,
    0.026532189526576123093, 0.0012426609473880784386, 2.71155556874348757815e-5, 2.01033439929228813265e-7};
constexpr Coefficients far_tail_bottom{1,
                                       0.59983220655588793769,
                                       0.13692988092273580531,
                                       0.0148753612908506148525,
                                       7.868691311456132591e-4,
                                       1.8463183175100546818e-5,
                                       1.4215117583164458887e-7,
                                       2.04426310338993978564e-15};

double tail_quantile(double log_tail) {
  const double root = std::sqrt(-log_tail);
  if (std::isinf(root)) return root;
  return root <= 5 ? ratio_of_polynomials(tail_top, tail_bottom, root - 1.6)
                   : ratio_of_polynomials(far_tail_top, far_tail_bottom, root - 5);
}

}  // namespace

// P(|T| >= |t|) = I_x(df / 2, 1 / 2) at x = df / (df + t^2).
double log_two_sided_p(double t, double df) {
  if (t * t == 0) return 0;
  if (std::isinf(t * t)) return -std::numeric_limits<double>::infinity();
  // Beyond this, t is normal to within the fraction's own rounding error.
  df = std::min(df, 1e9);
  const double a = df / 2;
  const double x = df / (df + t * t);
  const double complement = t * t / (df + t * t);
  const double log_front =
      -a * portable_log1p(t * t / df) + 0.5 * portable_log(complement) - log_beta_half(a);
  if (x < (a + 1) / (a + 2.5)) return log_front + portable_log(beta_fraction(a, 0.5, x) / a);
  return portable_log1p(-2 * portable_exp(log_front) * beta_fraction(0.5, a, complement));
}

double z_from_log_p(double log_p) {
  const double p = portable_exp(log_p);
  const double offset = 0.5 - p;
  if (std::abs(offset) <= 0.425)
    return offset * ratio_of_polynomials(centre_top, centre_bottom, 0.180625 - offset * offset);
  return offset > 0 ? tail_quantile(log_p) : -tail_quantile(portable_log(1 - p));
}

}  // namespace bmrfmi
