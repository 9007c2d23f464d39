"""Time-averaged log scores, consensus, boards and medals, after the method of Metaculus."""
