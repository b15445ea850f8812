workers: 16
