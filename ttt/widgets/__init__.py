"""Boards and sliders that answer the mouse."""

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
