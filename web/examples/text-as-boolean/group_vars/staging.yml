keep_cache: false
