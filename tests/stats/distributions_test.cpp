#include "bmrfmi/stats/distributions.hpp"

#include <gtest/gtest.h>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/core/random.hpp"

namespace bmrfmi {
namespace {

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(1, "math");
  for (int trial = 0; trial < 20000; ++trial) {
    const double x = (random.uniform() - 0.5) * (trial % 2 == 0 ? 1400 : 4);
    const double y = std::exp(x);
    ASSERT_NEAR(portable_exp(x) / y, 1, 1e-15);
    ASSERT_NEAR(portable_log(y) / std::log(y), 1, 1e-15);
    ASSERT_NEAR(portable_log1p(y) / std::log1p(y), 1, 2e-15);
  }
}

TEST(Distributions, StudentTailEqualsBoost) {
  for (const double df : {1.0, 2.5, 7.0, 39.3, 156.0, 2000.0}) {
    for (const double t : {1e-4, 0.3, 1.0, 1.7, 1.8, 3.0, 9.0, 30.0}) {
      const double expected = std::log(2 * cdf(complement(boost::math::students_t(df), t)));
      EXPECT_NEAR(log_two_sided_p(-t, df) / expected, 1, 1e-10) << "t " << t << " df " << df;
    }
  }
  EXPECT_NEAR(log_two_sided_p(2, INFINITY), std::log(std::erfc(std::sqrt(2.0))), 1e-6);
}

TEST(Distributions, QuantileEqualsBoost) {
  for (const double p : {0.9999, 0.95, 0.6, 0.3, 0.05, 1e-5, 1e-12, 1e-100, 1e-300}) {
    EXPECT_NEAR(z_from_log_p(std::log(p)), quantile(complement(boost::math::normal(), p)), 1e-11) << p;
  }
}

TEST(Distributions, GenesBeyondUnderflowKeepTheirRank) {
  const double strong = z_from_log_p(log_two_sided_p(100, 2000));
  const double stronger = z_from_log_p(log_two_sided_p(101, 2000));
  EXPECT_GT(strong, 40);
  EXPECT_GT(stronger, strong);
  EXPECT_TRUE(std::isfinite(stronger));
}

}  // namespace
}  // namespace bmrfmi
