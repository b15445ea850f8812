class FilterModule:
    def filters(self) -> dict:
        return {"shout": str.upper}
