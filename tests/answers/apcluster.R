# Writes apcluster.tsv: Rscript apcluster.R, in this folder.
# A row holds gene sets (a;b;c, each as 0-based runs first-last) and each set's exemplar under apcluster.
suppressMessages(library(apcluster))
set.seed(1)
rows <- NULL
while (NROW(rows) < 30) {
  count <- sample(5:16, 1)
  first <- sample(0:900, count)
  last <- first + sample(1000:2500, count)
  shared <- outer(last, last, pmin) - outer(first, first, pmax) + 1
  dice <- 2 * shared / outer(last - first + 1, last - first + 1, "+")
  result <- apcluster(dice, nonoise = TRUE)
  if (anyDuplicated(dice[upper.tri(dice)]) || result@it >= 1000) next
  rows <- rbind(rows, data.frame(sets = paste(first, last, sep = "-", collapse = ";"),
                                 exemplars = paste(result@idx - 1, collapse = ";")))
}
write.table(rows, "apcluster.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
