# Writes enrichment.tsv, survival.tsv and net_svm.tsv: Rscript biology.R, in this folder.
library(survival)
library(quadprog)
set.seed(1)
joined <- function(values) paste(signif(values, 10), collapse = ",")
save_rows <- function(name, rows) {
  write.table(do.call(rbind, rows), name, sep = "\t", quote = FALSE, row.names = FALSE)
}

# The module is genes 1 .. module; a set has `overlap` genes inside it.
save_rows("enrichment.tsv", Map(function(background, module) {
  size <- sample(5:min(300, background - module), 12, replace = TRUE)
  overlap <- c(0, 0, 1, sapply(pmin(size[-(1:3)], module), sample.int, 1))
  p <- phyper(overlap - 1, size, background - size, module, lower.tail = FALSE)
  data.frame(background, module, size = joined(size), overlap = joined(overlap), p = joined(p),
             q = joined(p.adjust(p, "BH")))
}, c(60, 2000, 20000), c(40, 48, 120)))

save_rows("survival.tsv", lapply(c(12, 30, 60, 120), function(n) {
  case <- rbinom(n, 1, 0.35)
  time <- round(4 * rexp(n, 1 + case))
  event <- rbinom(n, 1, 0.7)
  curve <- survfit(Surv(time, event) ~ 1, subset = case == 1)
  cox <- summary(coxph(Surv(time, event) ~ case))$conf.int
  data.frame(case = joined(case), time = joined(time), event = joined(event),
             curve = joined(rbind(curve$time, curve$n.risk, curve$surv)),
             logrank_p = pchisq(survdiff(Surv(time, event) ~ case)$chisq, 1, lower.tail = FALSE),
             hazard = joined(cox[c(1, 3, 4)]))
}))

# The primal problem in (weights, intercept, slacks). Genes 1 to 5 are a star with a tail; gene 6 is alone.
adjacency <- matrix(0, 6, 6)
adjacency[rbind(c(1, 2), c(1, 3), c(1, 4), c(4, 5))] <- 1
adjacency <- adjacency + t(adjacency)
degree <- rowSums(adjacency)
laplacian <- diag(sign(degree)) - adjacency / sqrt(outer(pmax(degree, 1), pmax(degree, 1)))
save_rows("net_svm.tsv", Map(function(lambda, cost, n, cases) {
  y <- rep(c(-1, 1), c(n - cases, cases))
  x <- round(matrix(rnorm(n * 6), n) + outer(y, c(0.5, 0.4, 0, 0.3, -0.2, 0.3)), 2)
  costs <- cost * n / (2 * ifelse(y > 0, cases, n - cases))
  quadratic <- diag(1e-8, 7 + n)
  quadratic[1:6, 1:6] <- diag(6) + lambda * laplacian
  constraints <- rbind(cbind(y * x, y, diag(n)), cbind(matrix(0, n, 7), diag(n)))
  fit <- solve.QP(quadratic, -c(rep(0, 7), costs), t(constraints), rep(1:0, each = n))
  data.frame(lambda, cost, case = joined(y > 0), x = joined(x), objective = fit$value,
             weights = joined(fit$solution[1:6]))
}, c(0, 0.5, 10, 100), c(1, 0.01, 0.1, 1), c(30, 30, 70, 40), c(15, 8, 20, 31)))
