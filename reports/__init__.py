"""What people read: pages, the web app, exports and alerts."""
