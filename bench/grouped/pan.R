# Arguments: the number of draws, then CSV files of clinic, x and y, in which only y has gaps.
# Writes FILE.long for each, in the long form.
arguments <- commandArgs(trailingOnly = TRUE)
set.seed(1)
for (file in arguments[-1]) {
  data <- read.csv(file)
  predictors <- mice::make.predictorMatrix(data)
  predictors["y", "clinic"] <- -2
  # With one incomplete column the chain has no memory, and pan runs its own 500 iterations.
  draws <- mice::mice(data, m = as.integer(arguments[1]), method = c("", "", "2l.pan"), predictorMatrix = predictors, maxit = 1, printFlag = FALSE)
  write.csv(mice::complete(draws, "long"), paste0(file, ".long"), row.names = FALSE)
}
