# Writes pool_estimates.csv and mice's answers to it, pool_mice.csv. Run it in this folder.
library(mice)
set.seed(1)
n <- 40
d <- data.frame(x = rnorm(n), arm = gl(2, n / 2, labels = c("control", "treated, high")))
d$y <- 0.03 * (5 + d$x + as.integer(d$arm) + rnorm(n))
d$whole <- rnorm(n) + 3 * as.integer(d$arm)
d$x[sample(n, 15)] <- NA
d$y[sample(n, 8)] <- NA
imputed <- mice(d, m = 7, printFlag = FALSE)
# The second analysis meets no gap, so its estimates are equal in every draw.
analyses <- list(gaps = with(imputed, lm(y ~ x + arm)), whole = with(imputed, lm(whole ~ arm)))

estimates <- answers <- NULL
for (name in names(analyses)) {
  fits <- analyses[[name]]
  for (i in seq_along(fits$analyses)) {
    fit <- fits$analyses[[i]]
    estimates <- rbind(estimates, data.frame(analysis = name, .imp = i, broom::tidy(fit), df.residual = fit$df.residual))
  }
  for (df in list(NULL, 12, Inf)) {
    pooled <- pool(fits, dfcom = df)
    all <- summary(pooled, type = "all", conf.int = TRUE, conf.level = 0.9)
    names(all)[names(all) %in% c("5 %", "95 %")] <- c("conf.low", "conf.high")
    columns <- c("term", "estimate", "std.error", "statistic", "df", "p.value", "conf.low", "conf.high", "fmi", "lambda", "riv", "ubar", "b", "m")
    answers <- rbind(answers, data.frame(analysis = name, given = if (is.null(df)) 0 else df, all[columns]))
  }
}
write.csv(estimates, "pool_estimates.csv", row.names = FALSE)
write.csv(answers, "pool_mice.csv", row.names = FALSE)
