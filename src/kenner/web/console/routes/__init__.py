"""Gathers the console's routes."""

from fastapi import APIRouter

router = APIRouter(prefix="/console", include_in_schema=False)
