"""Stage 1: which class of the filing plan a document belongs to."""

from mtc.engine.category.model import FittedClasses
from mtc.engine.category.ranking import ClassRanking
from mtc.engine.category.stage import ClassStage

__all__ = ["ClassRanking", "ClassStage", "FittedClasses"]
