"""Everyday topics, by which a preference is matched with a request that shares none of its words."""

from functools import lru_cache

from assistant.memory.terms import keywords

# Each topic's name, and words that point to it.
_TOPICS = {
    "food, restaurants and diet": """food eat meal dinner lunch breakfast brunch snack dessert recipe cook bake dish
        cuisine diet dietary nutrition protein vegan vegetarian pescatarian plant-based meat beef pork chicken fish
        seafood shellfish dairy milk cheese egg gluten wheat lactose nut peanut soy sugar salt sodium carb keto spicy
        vegetable fruit mushroom onion garlic ingredient hungry sandwich salad soup cake kosher halal coeliac celiac
        picnic menu restaurant dine cafe bistro buffet eatery culinary allergy intolerant consume grocery sauce pasta
        pizza flavor supplement bread toast butter cereal rice noodles curry taste foodie gastronomy raw fried
        processed calorie organic sushi steak honey grain legume smoothie""",
    "drinks and nightlife": """drink coffee tea caffeine wine beer cocktail alcohol sober teetotal bar pub nightlife
        nightclub brewery beverage juice soda""",
    "travel and sightseeing": """travel trip holiday vacation visit tour tourist sightseeing attraction destination
        itinerary landmark explore excursion museum gallery crowded crowd beach zoo amusement heights adventure abroad
        cruise activity experience casino gamble monument
        sightsee guided souvenir theme historical aquarium""",
    "hotels and places to stay": """hotel hostel motel resort accommodation lodging airbnb stay suite guesthouse
        inn amenity room floor elevator campsite rental lodge pillow""",
    "transport and getting around": """transport transportation transit flight fly airline airport plane train bus
        subway metro taxi rideshare uber ferry boat commute layover route rental cycling shuttle coach tram
        scooter seat seasick carpool""",
    "films and television": """film movie cinema television tv series show episode watch stream netflix documentary
        sitcom drama comedy horror thriller anime actor subtitle blockbuster binge genre
        theatre theater musical animated cartoon reality""",
    "music and podcasts": """music song album band artist singer playlist concert festival listen podcast jazz rock
        pop rap classical lyrics guitar piano vinyl genre""",
    "books and reading": """book novel read author fiction nonfiction literature poetry memoir biography audiobook
        ebook comic story genre""",
    "games": """game gaming gamer multiplayer rpg console playstation xbox nintendo tabletop puzzle shooter
        microtransaction esports chess""",
    "watching and following sport": """sport team league football soccer basketball baseball tennis golf hockey
        cricket rugby athlete stadium tournament boxing olympic""",
    "exercise and fitness": """exercise fitness workout gym cardio strength muscle yoga pilates running jogging
        marathon swim weights stretch endurance martial knee injury hiit physical
        strenuous exertion active training aerobic joint""",
    "health and sleep": """health healthy sleep insomnia medicine medication drug doctor therapy remedy pain stress
        anxiety symptom treatment vitamin supplement wellness meditation immune headache pill
        herbal needle acupuncture surgery chronic illness cure relief""",
    "beauty and skin care": """beauty skin skincare hair shampoo makeup cosmetic perfume fragrance scent cologne
        moisturizer serum sunscreen lipstick nail acne lotion salon foundation
        cream conditioner cleanser deodorant paraben sulfate cruelty""",
    "clothes and fashion": """clothes clothing wear fashion outfit wardrobe dress shirt jacket coat sweater jeans
        trousers pants skirt shoe boot sneaker heel handbag bag jewelry fabric garment leather wool silk cotton
        polyester stylish apparel attire activewear accessory fur denim synthetic suit""",
    "cars and driving": """car vehicle drive suv truck sedan motorcycle engine hybrid electric diesel gasoline petrol
        transmission fuel tyre tire dealership automotive""",
    "computers and gadgets": """computer laptop phone smartphone tablet gadget device technology tech software app
        headphone earbud camera screen keyboard wireless bluetooth android apple linux smartwatch battery
        monitor speaker printer router electronics smart touchscreen""",
    "home and furniture": """furniture decor decorate sofa couch chair table bed mattress bedding rug carpet curtain
        lamp lighting kitchen bedroom bathroom appliance cleaning apartment interior flooring cookware shelf
        desk blanket towel candle wallpaper""",
    "gardens and plants": "garden houseplant flower lawn soil seed backyard balcony compost",
    "pets": "pet dog cat puppy kitten breed breeder vet hamster rabbit parrot reptile aquarium leash litter adopt",
    "learning and study": """learn study course class lesson lecture textbook exam tutor tutorial teach student school
        university education educational flashcard memorize resource skill understand homework instructor
        learner workshop seminar quiz""",
    "work and careers": """job career office workplace employer company remote colleague salary profession
        professional manager startup corporate relocate meeting freelance commute shift
        teamwork coworker hire position""",
    "money": "money budget afford save invest bank loan debt cheap expensive price finance tax pension",
    "family, friends and gifts": "gift present birthday party wedding anniversary family friend kid celebrate",
    "art and crafts": "art paint draw craft pottery knit sew photography sculpture sketch",
    "nature and the outdoors": "outdoor nature hike camp trail mountain ski wildlife park lake forest climb kayak",
}
TOPICS = tuple(_TOPICS)
_TERMS = {topic: frozenset(keywords(words)) - {"plant", "base"} for topic, words in _TOPICS.items()}


@lru_cache(maxsize=10_000)
def topic_words(text: str) -> tuple[int, ...]:
    """For each of `TOPICS`, how many of a text's words point to it."""
    found = keywords(text)
    return tuple(len(terms.intersection(found)) for terms in _TERMS.values())
