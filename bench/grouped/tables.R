# Writes the benchmark's tables, from R's own packages, to the folder that the argument names.
folder <- commandArgs(trailingOnly = TRUE)[1]
months <- function(series, year) data.frame(month = seq(as.Date(paste0(year, "-01-01")), by = "month", length.out = NROW(series)), series)
tables <- list(
  milk = nlme::Milk, bodyweight = nlme::BodyWeight, oxboys = nlme::Oxboys, soybean = nlme::Soybean, spruce = nlme::Spruce,
  dialyzer = nlme::Dialyzer, mathachieve = nlme::MathAchieve, sitka = MASS::Sitka89, epil = MASS::epil[c(1:4, 6, 7)],
  stocks = data.frame(day = seq_len(nrow(EuStockMarkets)), EuStockMarkets), seatbelts = months(Seatbelts, 1969), co2 = months(co2, 1959)
)
for (name in names(tables)) {
  write.csv(as.data.frame(tables[[name]]), file.path(folder, paste0(name, ".csv")), row.names = FALSE, na = "")
}
