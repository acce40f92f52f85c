"""An automated subject who knows only what its steps say."""


def values_for(step):
    """A valid answer, made from nothing but what the step says."""
    fields = step["fields"]
    if step["kind"] == "shares":
        return {field["name"]: 100 * (field is fields[0]) for field in fields}
    return {
        field["name"]: {
            "choice": next(iter(field["choices"]), None),
            "text": "Some words",
            "integer": place + 1 if step["kind"] == "ranking" else 30 + step["step"],
        }[field["type"]]
        for place, field in enumerate(fields)
    }


def take_part(subject, answer=values_for):
    """Every step that it met, up to one with nothing to send."""
    met = [subject.get("step")]
    while met[-1]["kind"] not in ("finished", "waiting", "unavailable"):
        met.append(subject("POST", "step", {"step": met[-1]["step"], "values": answer(met[-1])}))
    return met
