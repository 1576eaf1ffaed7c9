# Edit this file and pass it back with --schema. Whatever it leaves out is inferred.
#   kind:       number, integer, boolean, category, ordered, code, date, time, timestamp, identifier, text, constant, empty, ignore, email, phone, name, first_name, last_name, address, card, account
#   missing:    [NA, -999]           what counts as a gap, besides a blank
#   levels:     [low, medium, high]  the order of an ordered column
#   min, max:   bounds on new numbers, dates and times
#   decimal:    "," or "."
#   date_order: dmy, mdy or ymd
#   fill:       false leaves the column's gaps as they are
columns:
  id:
    kind: identifier # named like a key, and unique
  ref:
    kind: identifier # unique codes
  animal:
    kind: category # 3 levels
  legs:
    kind: integer # whole numbers
  home:
    kind: category # 3 levels
  size:
    kind: ordered # declared
    levels: [tiny, small, large]
  tame:
    kind: boolean # only "no", "yes"
  zone:
    kind: code # 3 codes with leading zeros
  breed:
    kind: category # 12 levels
  weight:
    kind: number # numbers with 1 decimal
    missing: [NA]
    min: "0.4"
  net:
    kind: integer # whole numbers
  tax:
    kind: integer # whole numbers
  total:
    kind: integer # whole numbers
  born:
    kind: date # written as DD.MM.YYYY
    date_order: dmy
  fed:
    kind: time # written as hh:mm
    fill: false
  seen:
    kind: timestamp # written as YYYY-MM-DDThh:mm:ss±hh:mm
  left:
    kind: timestamp # written as YYYY-MM-DDThh:mm:ss±hh:mm
  email:
    kind: email # email addresses
  phone:
    kind: phone # phone numbers
  full_name:
    kind: name # people's names
  first_name:
    kind: first_name # named like first names, which its values fit
  last_name:
    kind: last_name # named like last names, which its values fit
  address:
    kind: address # street addresses
  card:
    kind: card # card numbers
  account:
    kind: account # social security numbers
  remark:
    kind: text # sentences
  farm:
    kind: constant # always "north"
  spare:
    kind: empty # no values
  secret:
    kind: ignore # declared
# What new values must keep, one a line, such as  - start <= end
rules:
  - if animal == "ant" then legs == 6
# The source keeps these, so new values will too. Set one to false to turn it off.
found_rules:
  total == net + tax: true
  together(legs, home): true
  together(home, size): true
  together(animal, home): true
  together(size, zone): true
  together(size, tame): true
  seen <= left: false
