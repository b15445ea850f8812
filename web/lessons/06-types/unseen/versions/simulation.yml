version: 1
hosts:
  old: { facts: { distribution_major_version: "10" } }
  new: { facts: { distribution_major_version: "8" } }
