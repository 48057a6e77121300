"""What can be known about a hand, and the codes that stand for it in tensors."""

MASK_CLASSES = ('background', 'hand')
CLASSES = ('hand', 'object')
HAND, OBJECT = range(len(CLASSES))
SIDES = ('left', 'right')
# The first five are Shan et al.'s states. `object` is one of the last two of them, unspecified.
CONTACTS = ('none', 'self', 'person', 'portable', 'stationary', 'object')
NO_CONTACT, SELF, PERSON, PORTABLE, STATIONARY, ANY_OBJECT = range(len(CONTACTS))
# The states in which a hand touches an object, and not only a person or nothing.
OBJECT_CONTACTS = CONTACTS[PORTABLE:]

# For a side, a contact state or a link. A hand that is known to touch nothing has no link either.
UNKNOWN = -1
