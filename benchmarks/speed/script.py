"""What the benchmark's user once told Kith, and what they say to it now."""

TOLD = """I moved to Leith three years ago, into a top-floor flat by the harbour.
I work as a radiographer at the children's hospital.
My sister Noor lives in Utrecht and teaches geography.
I'm allergic to walnuts.
I adopted a greyhound called Pilchard in the spring.
I drive a green Skoda Fabia with a dented boot.
My dentist is Dr Achterberg, on Ferry Road.
I paid 340 pounds for a second-hand cello.
I ran the Alloa half marathon in two hours and four minutes.
My allotment is plot 27, next to the beehives.
I can't stand horror films.
I prefer trains to flying.
I love Georgian food, especially khachapuri.
My niece Saskia turned seven in February.
I studied physics at Aberdeen before I retrained.
My choir rehearses on Wednesday evenings in the old library.
I keep the spare key under the blue flowerpot.
My landlord raised the rent to 910 pounds.
I finished reading Middlemarch on the ferry to Orkney.
My grandmother left me a carriage clock made in 1902.
I take my coffee black, with no sugar.
My manager is called Euphemia.
I broke my left wrist skating last winter.
I am learning Finnish with a tutor from Oulu.""".splitlines()

CHAT = """Good morning! The rain has finally stopped.
What is my greyhound called?
How far is the Moon from the Earth?
What should I cook for dinner tonight?
Work was exhausting today, we were two people short.
Where does my sister live?
Explain briefly why the sky is blue.
Can you suggest a film for Friday evening?
That sounds good, thank you.
How much did I pay for my cello?
What is the capital of Mongolia?
I finally cleaned the oven this afternoon.
Who is my dentist?
Give me some ideas for a birthday present.
The harbour was beautiful on my walk this morning.
When does my choir rehearse?
How does a fridge keep things cold?
What is the best way to get to Paris?
How long did the Alloa half marathon take me?
My neighbour is having a very loud party.
Where do I keep the spare key?
What is the difference between a violin and a viola?
Which book should I read next?
What did I study at Aberdeen?
Can you recommend a restaurant for Saturday?
I think I am getting a cold.""".splitlines()
"""Remarks, and questions about memory, the world and what to choose."""

AROUND_TURN_20 = range(14, 26)

QUESTIONS = """What is my greyhound called?
Which plot is my allotment?
How much did I pay for my cello?
Who is my dentist?
When does my choir rehearse?
How long did the Alloa half marathon take me?
Where do I keep the spare key?
What did I study at Aberdeen?
How old is my niece Saskia?
What car do I drive?
How much rent does my landlord charge me?
What did my grandmother leave me?
How do I take my coffee?
What is my manager called?
Which wrist did I break skating?
Where is my Finnish tutor from?
What did I finish reading on the ferry to Orkney?
What does my sister Noor teach?""".splitlines()
"""All of one kind, for comparing one turn with another."""

NEWS = """I bought a kayak at the weekend.
My brother works on an oil rig.
I hate coriander.
I play the trombone in a brass band.
I volunteer at a food bank on Sundays.
My aunt breeds alpacas.
I collect old railway timetables.
I have a standing desk at home.
I love cold-water swimming.
I sold my Skoda.
I speak a little Welsh.
I own three typewriters.""".splitlines()
"""Each states one new fact."""
