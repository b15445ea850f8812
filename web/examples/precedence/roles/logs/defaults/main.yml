keep_days: 7
policy: keep {{ keep_days }} days
