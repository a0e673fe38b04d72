import json
import re
from concurrent.futures import ThreadPoolExecutor


def test_fifty_customers_at_once_see_only_their_own_text(caller, staff):
    customers = {f"7.{n}.3": caller(f"c{n}") for n in range(50)}

    def tell(mark):
        return customers[mark].chat(f"Our backend runs on Zorbulon {mark}.")

    def ask(mark):
        who = customers[mark]
        return who.chat("What do you know about my setup?")["text"], who.memories(), who.get("/api/me/export")

    with ThreadPoolExecutor(50) as pool:
        told = list(pool.map(tell, customers))
        staff.curate()
        seen = list(pool.map(ask, customers))
    for mark, first, (reply, memories, export) in zip(customers, told, seen, strict=True):
        assert mark in reply
        assert set(re.findall(r"\b7\.\d+\.3\b", json.dumps([first, reply, memories, export]))) == {mark}
