metainfo = dict(
    classes=(
        'Right_Scissors',
        'Left_Scissors',
        'Right_Needle_driver',
        'Left_Needle_driver',
        'Right_Forceps',
        'Left_Forceps',
        'Right_Empty',
        'Left_Empty',
    )
)
