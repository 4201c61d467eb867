# For `bmrfmi compare`: the paper's simulation experiment, on a generated network of its size.
# To use another network and true subnetwork, set network.file and simulate.truth.
extends: paper.yaml
simulate:
  genes: 376
  edges_per_gene: 5
  module_size: 35
seeds:
  max: 20
