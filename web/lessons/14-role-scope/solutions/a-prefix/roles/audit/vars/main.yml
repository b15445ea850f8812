audit_keep_days: 90
