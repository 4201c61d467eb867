# The method of Shi et al. (2015) with nothing added. Use it from your own config with `extends`.
# Its rule passes nearly every seed on shuffled labels too, so `significant` reads `untested`.
differential:
  test: student
seeds:
  min_degree: 11
mi:
  k: 3
score:
  model: bmrf-mi
  lambda: 1
  gamma: 1
search:
  jumps: 2
bootstrap:
  replicates: 100
  confidence: 0.3
significance:
  permutations: 0
  shuffles: 0
  min_size: 11
  min_score: 2.576
