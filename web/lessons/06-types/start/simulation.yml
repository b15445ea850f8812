version: 1
hosts:
  old: { facts: { distribution_major_version: "9" } }
  new: { facts: { distribution_major_version: "12" } }
