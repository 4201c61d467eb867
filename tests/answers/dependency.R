# Writes knn_mi.tsv, pmn_pairs.tsv and pmn_genes.tsv: Rscript dependency.R, in this folder.
# The data is not stored: related_genes() in ../support/genes.cpp makes the same numbers.
related_genes <- function(genes, samples) {
  state <- 1
  uniform <- function() (state <<- (state * 48271) %% 2147483647) / 2147483647
  values <- matrix(replicate(genes * samples, uniform() + uniform() + uniform() - 1.5), genes, byrow = TRUE)
  for (gene in seq(2, genes)) {
    before <- values[gene - 1, ]
    values[gene, ] <- values[gene, ] + switch((gene - 1) %% 4 + 1, 0, before, -before, 2 * before^2)
  }
  values
}
save <- function(rows, file) write.table(rows, file, sep = "\t", quote = FALSE, row.names = FALSE)
joined <- function(values) paste(signif(values, 7), collapse = ",")

cases <- expand.grid(samples = c(25, 80, 300, 1000), k = c(3, 7, 20))
cases$mi <- mapply(function(samples, k) {
  mi <- parmigene::knnmi.all(related_genes(6, samples), k, noise = 0)
  joined(mi[lower.tri(mi)])
}, cases$samples, cases$k)
save(cases, "knn_mi.tsv")

# Rounding makes ties. 40 genes, 90 samples, 9 bins.
values <- round(related_genes(40, 90) * 20) / 20
bins <- apply(values, 1, function(gene) ((rank(gene, ties.method = "min") - 1) * 9) %/% 90)
entropy <- function(...) with(list(p = prop.table(table(paste(...)))), -sum(p * log(p)))
pairs <- data.frame(t(combn(40, 2)))
pairs$pcc <- cor(t(values))[as.matrix(pairs)]
pairs$mi <- mapply(function(x, y) entropy(bins[, x]) + entropy(bins[, y]) - entropy(bins[, x], bins[, y]),
                   pairs$X1, pairs$X2)
edges <- subset(pairs, abs(pcc) > 0.29 | mi > 0.59)
name <- function(gene) paste0("G", 999 + gene)
save(with(edges, data.frame(gene1 = name(X1), gene2 = name(X2), pcc = round(pcc, 7), mi = round(mi, 7))),
     "pmn_pairs.tsv")
graph <- igraph::make_graph(t(edges[1:2]), n = 40, directed = FALSE)
stopifnot(igraph::count_components(graph) > 1, igraph::girth(graph)$girth < 5)
save(data.frame(gene = name(1:40), degree = igraph::degree(graph),
                betweenness = igraph::betweenness(graph, normalized = TRUE)), "pmn_genes.tsv")
