"""The two dialogues that the chat model answers: plain chat, and questions about memory."""

from assistant.dialogue.library.dialogue import Dialogue


class Chat(Dialogue):
    # Most lie close to a task, since that is where the embedder needs something else to be nearest to.
    examples = (
        "That smell reminds me of my grandmother's kitchen",
        "I keep forgetting things these days",
        "I'll never forget the day we met",
        "Tell me a story about a fox",
        "Tell me what to cook tonight",
        "Tell me about the weather tomorrow",
        "Let me know what you think of my plan for Saturday",
        "I have a dentist appointment tomorrow at nine",
        "My sister had to remind me of the party on Friday",
        "I set a reminder on my phone every morning",
        "Which app is best for reminders and notes?",
        "Any tips for keeping on top of a to-do list?",
        "My to-do list is endless and it stresses me out",
        "Write a shopping list for a lasagne",
        "Give me a list of good films",
        "Japan is at the top of my list",
        "How do I add an item to a list in Python?",
        "Can you recommend a good book?",
        "I need some advice about my job",
        "I want to learn to play the piano",
        "Help me write an email to my landlord",
        "I'm looking for ideas for a birthday present",
        "What should I see in Rome?",
        "We stayed in a lovely hotel last summer",
        "I had dinner at a great restaurant yesterday",
        "Find the mistake in this sentence",
        "Let's talk about football",
        "How do you say thank you in French?",
        "I had a long day today",
    )


class MemoryQuestion(Dialogue):
    name = "memory"
    description = "Answer a question about what the user has said before"
    examples = (
        "What did I tell you about my holiday?",
        "Remind me what the plumber was called",
        "Tell me when my appointment on Monday is",
        "I forget what I did on Saturday",
        "What was on the list of books that you gave me?",
    )
