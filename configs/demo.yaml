# The study that scripts/demo simulates and analyses: one true module of 30 genes, hidden among as many
# differential genes again and a co-expressed decoy, with a second cohort to validate on.
simulate:
  genes: 600
  module_size: 30
  decoys: 1
  false_share: 0.5
  hazard_ratio: 4
  validation: true
