"""What a merchant sells, where that changes the law."""

from enum import StrEnum


class Trade(StrEnum):
    GOODS = "goods"
    SERVICES = "services"  # any service; those below are services too
    REPAIRS = "repairs"
    FLIGHTS = "flights"
    HIGHER_EDUCATION = "higher-education"
    UTILITIES = "utilities"  # and telecom
    PARKING = "parking"
    FINANCE = "finance"  # credit and insurance
    EVENTS = "events"
    FOOD = "food"  # and other perishables
